"""Changes to a repository's source whose effect on its docs is known without a label."""
