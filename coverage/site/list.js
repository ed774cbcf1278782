
// Sorting and filtering of the lists of list.h. The choices are in the address, so Back, reload and links keep them.

// Text is found anywhere. A glob matches whole components, as for --include.
function matcherOf(pattern) {
    const text = pattern.toLowerCase(), parts = text.match(/\[[!^]?[^\]]+\]|\*+|[^]/g) ?? [];
    const source = parts.map((part) => part[0] === "*" ? ".*" : part === "?" ? "."
        : part.length > 1 ? part.replace(/^\[!/, "[^").replaceAll("\\", "\\\\") : part.replace(/[^\w\s]/, "\\$&"));
    let glob = null;
    try {
        glob = /[*?[]/.test(text) ? new RegExp(`(^|/)${source.join("")}($|[/(])`, "i") : null;
    } catch {
        // A range such as [z-a] is only text.
    }
    return (name) => name.toLowerCase().includes(text) || glob?.test(name);
}

// As ew_ratio_permille: 0% and 100% only when they are true.
function permilleOf([hit, total]) {
    if (hit === total || hit === 0)
        return hit === total ? 1000 : 0;
    return Math.min(999, Math.max(1, Math.round(1000 * hit / total)));
}

const percentOf = (ratio) => ratio[1] ? (permilleOf(ratio) / 10).toFixed(1) + "%" : "-";

// As in list.c; a test compares the two.
function makeCell(className, value) {
    if (!Array.isArray(value))
        return make("td", {className}, String(value));
    const cell = make("td", {className}, percentOf(value)), permille = permilleOf(value);
    if (value[1]) {
        cell.classList.add(permille >= 900 ? "good" : permille >= 750 ? "fair" : "poor", "t" + Math.floor(permille / 100));
        cell.dataset.of = value.join("/");
    }
    return cell;
}

// What has nothing to cover comes last, in either direction.
function sortRows(rows, column, direction) {
    const keyOf = (row) => column === 0 ? row.name : row.cells[column - 1];
    const keyed = rows.map((row) => {
        const key = keyOf(row);
        return [Array.isArray(key) ? key[1] ? key[0] / key[1] : direction * Infinity : key, row];
    });
    return keyed.sort(([a], [b]) => direction * (a < b ? -1 : a > b ? 1 : 0)).map(([, row]) => row);
}

// Gives each folder its children, and returns the rows at the top.
function linkTree(rows) {
    const top = {name: "", children: []}, open = [top];
    for (const row of rows) {
        while (!row.name.startsWith(open.at(-1).name))
            open.pop();
        open.at(-1).children.push(row);
        Object.assign(row, {base: row.name.slice(open.at(-1).name.length), depth: open.length - 1});
        if (!row.file)
            open.push(Object.assign(row, {children: []}));
    }
    return top.children;
}

startWith("list", (list) => {
    const PAGE_ROWS = 1000, CHUNK_ROWS = 100, MOST_OPEN_ROWS = 400, DEEPEST = 8;
    const data = JSON.parse(byId("data").textContent), table = list.querySelector("table");
    const all = data.rows.map(([name, file, line, ...cells]) => ({name, file: data.files[file], line, cells}));
    const leaves = all.filter((row) => row.file), hasFolders = leaves.length < all.length;
    const isOfPaths = list.classList.contains("tree"), top = hasFolders && linkTree(all);
    const heads = [...table.tHead.rows[0].cells], titles = heads.map((head) => head.textContent);
    const firstColumn = heads.findIndex((head) => head.ariaSort);
    const filter = make("input", {id: "filter", type: "search", ariaLabel: "Filter", title: "Key: /",
                                  placeholder: "Filter by text or glob, such as src/*.c"});
    const folders = make("button", {id: "folders", title: "Sort within each folder"}, "Folders");
    const matches = make("span", {id: "matches", role: "status"});
    let state;

    // A number starts with the highest, and a ratio with the worst.
    const firstDirection = (column) => heads[column].classList.contains("number") ? -1 : 1;

    function readState() {
        const given = new URLSearchParams(location.hash.slice(1)), named = titles.indexOf(given.get("sort"));
        state = {column: named < 0 ? firstColumn : named, reversed: given.has("reversed"), flat: given.has("flat"),
                 toggled: new Set(given.getAll("toggled")), rows: Number(given.get("rows")) || PAGE_ROWS};
        filter.value = given.get("filter") ?? "";
        draw();
    }

    function update(changes) {
        Object.assign(state, changes);
        draw();
        const kept = [["filter", filter.value], ["sort", state.column !== firstColumn && titles[state.column]],
                      ["reversed", state.reversed], ["flat", state.flat], ["rows", state.rows > PAGE_ROWS && state.rows],
                      ...[...state.toggled].map((name) => ["toggled", name])];
        history.replaceState(null, "", "#" + new URLSearchParams(kept.filter(([, value]) => value)));
    }

    const isOpen = (folder) => all.length <= MOST_OPEN_ROWS !== state.toggled.has(folder.name);

    function toggle(folder) {
        state.toggled.delete(folder.name) || state.toggled.add(folder.name);
        update({});
        [...table.querySelectorAll("[aria-expanded]")].find((button) => button.value === folder.name).focus();
    }

    function makeRow(row, inTree) {
        const head = make("th", inTree ? {className: "d" + Math.min(row.depth, DEEPEST)} : {});
        const name = inTree ? row.base : row.name;
        head.append(row.file ? make("a", {href: `files/${row.file[1]}${row.line ? "#L" + row.line : ""}`}, name)
            : make("button", {ariaExpanded: isOpen(row), value: row.name, onclick: () => toggle(row)}, name));
        if (!isOfPaths)
            head.append(" ", make("small", {}, `${row.file[0]}:${row.line}`));
        return make("tr", {}, head, ...row.cells.map((value, i) => makeCell(heads[i + 1].className, value)));
    }

    // Functions may overlap, so only files are added up.
    function describeMatches(rows) {
        const lines = titles.indexOf("Lines") - 1, sum = (i) => rows.reduce((total, row) => total + row.cells[lines][i], 0);
        const share = isOfPaths && rows.length ? `, with ${percentOf([sum(0), sum(1)])} of ${sum(1)} lines` : "";
        return `${rows.length} of ${leaves.length} match${share}`;
    }

    function draw() {
        const direction = firstDirection(state.column) * (state.reversed ? -1 : 1);
        const sort = (rows) => sortRows(rows, state.column, direction);
        const walk = (rows) => [...sort(rows.filter((row) => row.children)), ...sort(rows.filter((row) => row.file))]
            .flatMap((row) => row.children && isOpen(row) ? [row, ...walk(row.children)] : [row]);
        const inTree = hasFolders && !state.flat && !filter.value, wanted = matcherOf(filter.value);
        const rows = inTree ? walk(top) : sort(leaves.filter((row) => wanted(row.name) || wanted(row.file[0])));
        const shown = rows.slice(0, state.rows), bodies = [];
        for (let i = 0; i < shown.length; i += CHUNK_ROWS)
            bodies.push(make("tbody", {}, ...shown.slice(i, i + CHUNK_ROWS).map((row) => makeRow(row, inTree))));
        table.replaceChildren(table.tHead, ...bodies);
        heads.forEach((head, i) => head.ariaSort = i !== state.column ? null : direction > 0 ? "ascending" : "descending");
        Object.assign(folders, {ariaPressed: inTree, disabled: filter.value !== ""});
        matches.textContent = filter.value ? describeMatches(rows) : "";
        byId("rest").replaceChildren(...shown.length === rows.length ? [] : [
            `These are the first ${shown.length} of ${rows.length}. `,
            make("button", {onclick: () => update({rows: 4 * state.rows})}, "Show more")]);
    }

    heads.forEach((head, column) => head.replaceChildren(make("button", {
        onclick: () => update(column === state.column ? {reversed: !state.reversed} : {column, reversed: false, flat: column > 0}),
    }, titles[column])));
    filter.oninput = () => update({});
    folders.onclick = () => update({flat: !state.flat});
    byId("tools").append(filter, ...hasFolders ? [folders] : [], matches);
    onKeys({"/": () => filter.focus(), Escape() {
        filter.value = "";
        filter.blur();
        update({});
    }});
    addEventListener("hashchange", readState);
    readState();
    list.classList.add("drawn");
});
