'use strict';

const { configs } = require('@eslint/js');
const { browser, node } = require('globals');

module.exports = [
  configs.recommended,
  { files: ['**/*.js', '**/*.cjs'], languageOptions: { sourceType: 'commonjs' } },
  { languageOptions: { globals: node } },
  { files: ['src/export/page.js', 'tests/cases/browser/**', 'tests/programs/page-reader.js'], languageOptions: { globals: browser } },
  // These do odd things on purpose.
  { files: ['tests/cases/**'], rules: { 'no-empty': 'off', 'no-unused-vars': 'off', 'no-unused-private-class-members': 'off' } },
];
