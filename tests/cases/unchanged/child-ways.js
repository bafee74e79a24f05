// Each way in which a child can start and end.
const { execFileSync, execSync, spawn, spawnSync } = require('child_process');

console.log(execFileSync('/usr/bin/env', { env: {}, encoding: 'utf8' }));
console.log(execFileSync(process.execPath, ['-p', 'process.env'], { env: {}, encoding: 'utf8' }));
console.log(execSync(`echo 'console.log(6 * 7)' | "${process.execPath}"`, { encoding: 'utf8' }));
console.log(spawnSync(process.execPath, ['--version']).status, spawnSync('no-such-command').error.code);
console.log(spawnSync(process.execPath, ['-e', 'process.kill(process.pid, "SIGKILL")']).signal);
console.log(spawnSync(process.execPath, ['-e', 'throw new Error("no")'], { encoding: 'utf8' }).stderr);
execFileSync(process.execPath, ['-e', 'console.log("out"); console.error("err")'], { stdio: ['ignore', 2, 1] });
const child = spawn(process.execPath, ['-e', 'process.stdin.pipe(process.stdout)'], { stdio: ['pipe', 'inherit', 'inherit'] });
child.stdin.end('piped\n');
child.on('close', (status) => console.log(status, Object.keys(child).length));
