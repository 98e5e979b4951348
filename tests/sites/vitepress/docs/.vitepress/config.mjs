export default {
  title: 'Kiln',
  base: '/kiln/',
  srcExclude: ['parts/**'],
  rewrites: { 'packages/:name/intro.md': ':name/index.md' },
}
