// A mix of what scripts do. The runner defines SEED and ROUNDS, and prints the last value.
var seed = SEED;
function random(n) {
    seed = (seed * 16807) % 2147483647;
    return seed % n;
}

function word() {
    var letters = [];
    for (var i = 3 + random(6); i > 0; i--) letters.push(String.fromCharCode(97 + random(12)));
    return letters.join("");
}

function text() {
    var words = [], counts = {};
    for (var i = 0; i < 700; i++) words.push(word());
    var page = words.join(" ");
    page.split(" ").forEach(function (found) { counts[found] = (counts[found] || 0) + 1; });
    var capitals = page.replace(/\b([a-f])(\w*)/g, function (all, first, rest) {
        return first.toUpperCase() + rest;
    });
    return Object.keys(counts).join().length + capitals.length;
}

function Node(key) { this.key = key; this.left = this.right = null; }
Node.prototype.insert = function (key) {
    var side = key < this.key ? "left" : "right";
    if (this[side]) this[side].insert(key); else this[side] = new Node(key);
};
function height(node) { return node ? 1 + Math.max(height(node.left), height(node.right)) : 0; }

function trees() {
    var root = new Node(50000);
    for (var i = 0; i < 1200; i++) root.insert(random(100000));
    return height(root);
}

function matrices() {
    var n = 24 + random(8), a = [], trace = 0, i, j, k;
    for (i = 0; i < n; i++) for (a[i] = [], j = 0; j < n; j++) a[i][j] = random(100) / 8;
    for (i = 0; i < n; i++) for (j = 0; j < n; j++) for (k = 0; k < n; k++) trace += a[i][k] * a[k][j];
    return Math.floor(trace);
}

function records() {
    var rows = [], sum = 0;
    for (var i = 0; i < 400; i++) rows.push({ id: i, name: word(), score: random(1000) / 4, tags: [word()] });
    JSON.parse(JSON.stringify(rows)).forEach(function (row) {
        try {
            if (row.id % 40 === 0) throw new Error(row.name);
            sum += row.score;
        } catch (error) {
            sum += error.message.length;
        }
    });
    return Math.floor(sum) + eval("(function (n) { return n * " + random(50) + "; })")(3);
}

var tasks = [text, trees, matrices, records], total = 0;
for (var round = 0; round < ROUNDS; round++) total = (total * 31 + tasks[random(tasks.length)]()) % 1000000007;
total;
