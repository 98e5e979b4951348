site_name: Kiln
site_url: https://example.com/kiln/
markdown_extensions:
  - attr_list
  - admonition
  - footnotes
  - pymdownx.snippets
  - pymdownx.tabbed:
      alternate_style: true
plugins:
  - redirects:
      redirect_maps:
        old.md: guide/setup.md
        legacy/README.md: index.md
