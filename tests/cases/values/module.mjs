import { EOL } from 'node:os';

export let exported = 1;
const hidden = EOL.length;
function bump(by) {
  exported += by + hidden;
}
bump(2);
for (let i = 0; i < 2; i++) {
  const got = await i;
  bump(got);
}
