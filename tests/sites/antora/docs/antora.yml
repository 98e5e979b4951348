name: kiln
version: '1.0'
asciidoc:
  attributes:
    product: Kiln Pro
