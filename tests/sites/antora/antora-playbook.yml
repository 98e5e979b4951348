site:
  title: Kiln
  url: https://example.com/kiln
  start_page: kiln::index.adoc
content:
  sources:
    - url: .
      branches: HEAD
      start_path: docs
ui:
  bundle:
    url: ./ui
