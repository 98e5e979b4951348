site_name: Kiln
site_url: https://example.com/kiln/
use_directory_urls: false
markdown_extensions:
  - attr_list
  - admonition
  - footnotes
  - pymdownx.snippets
  - pymdownx.tabbed:
      alternate_style: true
      combine_header_slug: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify
        kwds:
          case: lower
  - toc:
      slugify: !!python/object/apply:pymdownx.slugs.slugify
        kwds:
          case: lower
plugins:
  - redirects:
      redirect_maps:
        old.md: guide/setup.md
        legacy/README.md: index.md
