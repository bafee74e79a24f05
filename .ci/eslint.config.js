'use strict';

const { configs } = require('@eslint/js');
const { node } = require('globals');

module.exports = [
  configs.recommended,
  { files: ['**/*.js', '**/*.cjs'], languageOptions: { sourceType: 'commonjs' } },
  { languageOptions: { globals: node } },
  // These do odd things on purpose.
  { files: ['tests/cases/**'], rules: { 'no-empty': 'off', 'no-unused-vars': 'off', 'no-unused-private-class-members': 'off' } },
];
