module.exports = {
  title: 'Kiln',
  url: 'https://example.com',
  baseUrl: '/kiln/',
  presets: [['classic', { docs: {}, blog: {} }]],
  themeConfig: { navbar: { title: 'Kiln' } },
};
