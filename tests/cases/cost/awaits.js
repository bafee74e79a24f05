// Awaits N calls, one after another.
async function next(x) {
  return x + 1;
}

(async () => {
  let sum = 0;
  for (let i = 0; i < Number(process.argv[2]); i++) sum = await next(sum);
  console.log(sum);
})();
