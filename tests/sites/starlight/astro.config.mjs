import starlight from '@astrojs/starlight';
import { defineConfig } from 'astro/config';

export default defineConfig({
  site: 'https://example.com',
  base: '/kiln',
  redirects: { '/old': '/kiln/install/' },
  integrations: [starlight({ title: 'Kiln', pagefind: false })],
});
