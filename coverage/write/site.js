// Builds the index's tree and a file page's rows. Users' text only ever becomes text nodes.
"use strict";

const MEASURES = ["Lines", "Branches", "Functions", "Conditions", "Regions"], ALWAYS_SHOWN = 3;
const nav = document.querySelector("nav");

function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

function addToggle(label, on, apply) {
    const button = make("button", {id: label.toLowerCase()}, label);
    const set = (value) => {
        button.ariaPressed = on = value;
        apply(value);
    };
    button.onclick = () => {
        set(!on);
        try {
            localStorage.setItem("edgewise." + label, on);
        } catch {
            // Without storage the choice lasts for this page only.
        }
    };
    try {
        on = JSON.parse(localStorage.getItem("edgewise." + label)) ?? on;
    } catch {
        // As above.
    }
    set(on);
    nav.append(button);
}

// 0% and 100% only when they are true.
function permille(hit, total) {
    if (hit === total || hit === 0)
        return hit === total ? 1000 : 0;
    return Math.min(999, Math.max(1, Math.round(1000 * hit / total)));
}

function buildTree(files) {
    const folder = (name) => ({name, children: new Map(), numbers: new Array(2 * MEASURES.length).fill(0)});
    const root = folder("");
    for (const [path, page, ...numbers] of files) {
        const parts = path.split("/").filter(Boolean), name = parts.pop();
        let node = root;
        for (const part of [...parts, null]) {
            numbers.forEach((number, i) => node.numbers[i] += number);
            if (part !== null && !node.children.has(part + "/"))
                node.children.set(part + "/", folder(part + "/"));
            node = part === null ? node : node.children.get(part + "/");
        }
        node.children.set(name, {name, path, page, numbers});
    }
    return root;
}

function measureCell(hit, total) {
    if (total === 0)
        return make("td", {}, make("span", {className: "percent"}, "-"), make("span", {className: "ratio"}));
    const share = permille(hit, total), bar = make("span", {className: "bar"});
    bar.style.setProperty("--share", share / 10 + "%");
    return make("td", {className: share >= 900 ? "good" : share >= 750 ? "fair" : "poor"}, bar,
                make("span", {className: "percent"}, (share / 10).toFixed(1) + "%"),
                make("span", {className: "ratio"}, `${hit} / ${total}`));
}

function showIndex(files) {
    const MOST_OPEN_ROWS = 400;
    const measures = [...MEASURES.keys()].filter((m) => m < ALWAYS_SHOWN || files.some((file) => file[2 * m + 3]));
    const shareOf = (m) => (node) => node.numbers[2 * m + 1] ? node.numbers[2 * m] / node.numbers[2 * m + 1] : 2;
    const columns = [
        ["File", (node) => (node.children ? "0" : "1") + node.name],
        ["Lines not run", (node) => node.numbers[1] - node.numbers[0]],
        ...measures.map((m) => [MEASURES[m], shareOf(m)]),
    ];
    const filter = make("input", {type: "search", placeholder: "Filter files", ariaLabel: "Filter files"});
    const body = make("tbody"), toggled = new Set();
    let column = 0, direction = 1;

    function addRows(folder, path, depth, openByDefault) {
        const key = columns[column][1];
        const order = (a, b) => direction * (key(a) < key(b) ? -1 : key(a) > key(b) ? 1 : 0);
        for (const node of [...folder.children.values()].sort(order)) {
            const id = path + node.name, open = node.children && openByDefault !== toggled.has(id);
            const toggle = () => {
                toggled.delete(id) || toggled.add(id);
                draw();
                [...body.querySelectorAll("button")].find((button) => button.value === id).focus();
            };
            const name = make("td", {}, node.children
                ? make("button", {ariaExpanded: open, value: id, onclick: toggle}, node.name)
                : make("a", {href: "files/" + node.page}, node.name));
            name.style.setProperty("--depth", depth);
            body.append(make("tr", {}, name, make("td", {}, String(columns[1][1](node))),
                             ...measures.map((m) => measureCell(node.numbers[2 * m], node.numbers[2 * m + 1]))));
            if (open)
                addRows(node, id, depth + 1, openByDefault);
        }
    }

    const heads = columns.map(([name], index) => make("th", {}, make("button", {onclick() {
        direction = index === column ? -direction : index === 1 ? -1 : 1;
        column = index;
        draw();
    }}, name)));

    function draw() {
        const wanted = files.filter(([path]) => path.toLowerCase().includes(filter.value.toLowerCase()));
        heads.forEach((head, index) => head.ariaSort = index !== column ? null : direction > 0 ? "ascending" : "descending");
        body.replaceChildren();
        addRows(buildTree(wanted), "", 0, wanted.length <= MOST_OPEN_ROWS);
        if (wanted.length === 0)
            body.append(make("tr", {}, make("td", {colSpan: columns.length}, "No file matches.")));
    }

    filter.oninput = () => {
        toggled.clear();
        draw();
    };
    nav.append(filter);
    document.getElementById("tree").append(make("table", {}, make("thead", {}, make("tr", {}, ...heads)), body));
    draw();
}

// Each outcome and each condition of a line, as [hit, total, sentence].
function listOutcomes(branches, conditions) {
    const rows = [];
    for (let i = 0; i < branches.length; i += 2) {
        const count = branches[i], taken = count > 1 ? `taken ${count} times` : count ? "taken once" : "never taken";
        rows.push([Math.sign(count), 1, `${branches[i + 1]}: ${taken}`]);
    }
    for (let i = 0; i < conditions.length; i += 3)
        rows.push(conditions.slice(i, i + 3));
    return rows;
}

// `edges` are where the parts that never ran start and end.
function markParts(text, edges) {
    return [0, ...edges].map((from, i) => i % 2 ? make("mark", {}, text.slice(from, edges[i])) : text.slice(from, edges[i]));
}

function showSource({lines, functions}) {
    const source = document.getElementById("source"), chunks = [...source.querySelectorAll("pre")];
    const chunkLines = chunks.length ? Number(chunks[0].style.getPropertyValue("--lines")) : 1;
    const byNumber = new Map(lines.map((line) => [line[0], line]));
    const hottest = lines.reduce((most, line) => Math.max(most, line[1]), 1);
    const outcomes = document.body.appendChild(make("p", {id: "outcomes", role: "status"}));
    const compact = new Intl.NumberFormat("en", {notation: "compact", maximumSignificantDigits: 4});
    const gaps = lines.filter((line, i) => line[1] === 0 && (i === 0 || lines[i - 1][1] > 0)).map((line) => line[0]);
    let current = 0;

    function makeRow(number, text) {
        const [, count, branches = [], conditions = [], edges = []] = byNumber.get(number) ?? [];
        const all = listOutcomes(branches, conditions);
        const [seen, total] = [0, 1].map((field) => all.reduce((sum, outcome) => sum + outcome[field], 0));
        const summary = make("b", total ? {title: [`Line ${number}`, ...all.map((outcome) => outcome[2])].join("\n")} : {},
                             total ? `${seen}/${total}` : "");
        const row = make("div", {id: "L" + number}, make("a", {href: "#L" + number}, String(number)),
                         make("i", {}, count === undefined ? "" : count < 1e10 ? String(count) : compact.format(count)),
                         summary, make("span", {}, ...markParts(text, edges)));
        if (count !== undefined) {
            row.className = count === 0 ? "missed" : seen < total || edges.length ? "partly" : "run";
            row.style.setProperty("--heat", (Math.log1p(count) / Math.log1p(hottest)) ** 2);
        }
        return row;
    }

    function upgrade(chunk) {
        if (chunk.className === "rows")
            return;
        const first = chunks.indexOf(chunk) * chunkLines + 1;
        chunk.replaceChildren(...chunk.textContent.split("\n").map((text, i) => makeRow(first + i, text)));
        chunk.className = "rows";
    }

    function goTo(number) {
        const chunk = chunks[Math.floor((number - 1) / chunkLines)];
        if (!chunk)
            return;
        upgrade(chunk);
        document.querySelector(".current")?.classList.remove("current");
        const row = document.getElementById("L" + (current = number));
        row?.classList.add("current");
        row?.scrollIntoView({block: "center"});
        source.scrollLeft = 0;
        history.replaceState(null, "", "#L" + number);
    }

    const next = () => goTo(gaps.find((number) => number > current) ?? gaps[0]);
    const previous = () => goTo(gaps.findLast((number) => number < current) ?? gaps.at(-1));
    const picker = make("select", {ariaLabel: "Go to function", onchange: () => goTo(Number(picker.value))},
                        make("option", {value: 0}, "Go to function"));
    const fillPicker = () => picker.length > 1 || picker.append(...functions.map(
        ([number, count, name]) => make("option", {value: number}, count ? name : name + " (not run)")));
    picker.onfocus = picker.onpointerdown = fillPicker;
    nav.append(picker,
               make("button", {id: "previous", onclick: previous, disabled: !gaps.length, title: "Key: p"}, "Previous"),
               make("button", {id: "next", onclick: next, disabled: !gaps.length, title: "Key: n"}, "Next uncovered"));
    addToggle("Heat", false, (on) => source.classList.toggle("heat", on));

    const watcher = new IntersectionObserver(
        (entries) => entries.forEach((entry) => entry.isIntersecting && upgrade(entry.target)), {rootMargin: "1500px"});
    chunks.forEach((chunk) => watcher.observe(chunk));
    source.onclick = (event) => outcomes.textContent = event.target.title;
    document.onkeydown = (event) => {
        if (!event.ctrlKey && !event.metaKey && !event.altKey && event.target !== picker)
            ({n: next, p: previous})[event.key]?.();
    };
    window.onhashchange = () => goTo(Number(location.hash.slice(2)));
    window.onhashchange();
}

const files = document.getElementById("files");
if (files)
    showIndex(JSON.parse(files.textContent));
else
    showSource(JSON.parse(document.getElementById("counts").textContent));
addToggle("Dark", matchMedia("(prefers-color-scheme: dark)").matches,
          (on) => document.documentElement.classList.toggle("dark", on));
