const div = document.createElement('div');
new MutationObserver(() => console.log('mutate')).observe(div, { attributes: true });
div.addEventListener('click', () => div.setAttribute('title', 'clicked'));
window.setTimeout(() => console.log('timeout'), 0);
requestAnimationFrame(function paint() { console.log('frame'); });
Promise.resolve().then(() => console.log('promise'));
div.dispatchEvent(new Event('click'));
console.log('end');
