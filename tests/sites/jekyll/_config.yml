title: Kiln
url: https://example.com
baseurl: /kiln
plugins: [jekyll-redirect-from, jekyll-relative-links]
collections:
  glazes:
    output: true
defaults:
  - scope: { path: "" }
    values: { layout: default }
