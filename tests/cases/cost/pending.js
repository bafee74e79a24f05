// Keeps N promises pending, and then fulfils them from the last to the first.
const resolvers = [];
const promises = [];
for (let i = 0; i < Number(process.argv[2]); i++) {
  promises.push(new Promise((resolve) => resolvers.push(resolve)).then((x) => x + 1));
}
Promise.all(promises).then((all) => console.log(all.length));
setTimeout(() => resolvers.reverse().forEach((resolve) => resolve(1)), 1);
