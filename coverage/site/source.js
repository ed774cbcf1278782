
// Moving about the lines of rows.h. No line is ever rebuilt, so the browser's find and selection stay as they are.

const KINDS_OF_STOP = [
    ["untested", "Untested changes", ".untested"],
    ["uncovered", "Not fully run", ".missed, .partly"],
    ["missed", "Not run", ".missed"],
    ["changed", "Changes", ".changed"],
    ["lost", "Lost coverage", ".lost"],
    ["gained", "Gained coverage", ".gained"],
];

// The first of each run of lines that match. Lines without code do not end a run; a partly run line stands alone.
function findStops(main, selector) {
    const stops = [];
    let last = null;
    for (const row of main.querySelectorAll("section > div:is([class], :first-child)")) {
        const isWanted = row.matches(selector), isAlone = selector !== ".changed" && row.classList.contains("partly");
        if (main.id === "changes" && !row.previousSibling)
            last = null;
        if (isWanted && (!last || isAlone))
            stops.push(row);
        if (isWanted || row.hasAttribute("data-count"))
            last = isWanted && !isAlone ? row : null;
    }
    return stops;
}

const topOfView = () => byId("tools").getBoundingClientRect().bottom;

// Its chunk is asked first, since asking a line would lay out a chunk that is far away.
function sideOfView(row) {
    for (const element of [row.parentNode, row]) {
        const {top, bottom} = element.getBoundingClientRect();
        if (bottom <= topOfView() + 1 || top >= innerHeight)
            return top >= innerHeight ? 1 : -1;
    }
    return 0;
}

function firstWhere(items, holds) {
    let low = 0;
    for (let high = items.length; low < high;) {
        const middle = (low + high) >> 1;
        holds(items[middle]) ? high = middle : low = middle + 1;
    }
    return low;
}

// Tab goes on from the line, unless a tool was in use.
function goTo(row) {
    const tool = document.activeElement.closest("#tools > button");
    document.querySelector(":popover-open")?.hidePopover();
    location.replace("#" + row.id);
    tool?.focus({preventScroll: true});
}

// From the marked line if it is in view, and otherwise from where the reader is.
function step(stops, forward) {
    const marked = document.querySelector("section > :target"), from = marked && sideOfView(marked) === 0 ? marked : null;
    const isAfter = (row) => row === from ? !forward
        : from ? from.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING : sideOfView(row) >= 0;
    if (stops.length)
        goTo(stops.at((firstWhere(stops, isAfter) - (forward ? 0 : 1)) % stops.length));
}

function addStepping(main) {
    const kinds = KINDS_OF_STOP.filter(([, , selector]) => main.querySelector(`section > :is(${selector})`));
    const kind = make("select", {id: "kind", ariaLabel: "What to step through", disabled: !kinds.length},
                      ...kinds.map(([value, label]) => make("option", {value}, label)));
    const found = [];
    const move = (forward) => kinds.length &&
        step(found[kind.selectedIndex] ??= findStops(main, kinds[kind.selectedIndex][2]), forward);
    const button = (label, key, forward) => make(
        "button", {id: label.toLowerCase(), title: "Key: " + key, disabled: !kinds.length, onclick: () => move(forward)}, label);
    byId("tools").append(...kinds.length ? [kind] : [], button("Previous", "p", false), button("Next", "n", true));
    onKeys({n: () => move(true), p: () => move(false)});
}

function addHeat(main) {
    let hottest;
    function goToHottest() {
        hottest ??= [...main.querySelectorAll("section > :is(.run, .partly)[data-count]")]
            .map((row) => [Number(row.dataset.count), row]).sort(([a], [b]) => b - a).map(([, row]) => row);
        if (hottest.length)
            goTo(hottest[(hottest.indexOf(document.querySelector(":target")) + 1) % hottest.length]);
    }
    const setHeat = (on) => main.classList.toggle("heat", on);
    byId("tools").append(make("button", {id: "hottest", title: "Key: h; again for the next", onclick: goToHottest}, "Hottest"),
                         makeToggle("Heat", setHeat(remember("Heat") ?? false), setHeat));
    onKeys({h: goToHottest});
}

// A click on a line's number puts the line in the address, and scrolls nothing.
function linkNumbers(main) {
    main.classList.add("linked");
    main.addEventListener("click", ({target, offsetX}) => {
        if (!target.matches("section > div") || offsetX > parseFloat(getComputedStyle(target, "::before").width))
            return;
        const top = scrollY;
        goTo(target);
        scrollTo(0, top);
    });
}

// A line's notes and tests open next to it, on the side that has more room.
function placeNotes(main) {
    main.addEventListener("click", ({target}) => {
        const notes = target.popoverTargetElement;
        if (!notes)
            return;
        const {top, bottom} = target.parentNode.getBoundingClientRect(), height = document.documentElement.clientHeight;
        const isBelow = height - bottom > top - topOfView();
        Object.assign(notes.style, {
            position: "absolute", left: "var(--edge)", right: "auto",
            top: isBelow ? scrollY + bottom + "px" : "auto", bottom: isBelow ? "auto" : height - scrollY - top + "px",
            maxHeight: (isBelow ? height - bottom : top - topOfView()) - 8 + "px",
        });
    });
    onKeys({t: () => document.querySelector(":target > .tests")?.click()});
}

// See source.css. It starts while the page loads, since a long one is read from its first paint on.
function dressNearChunks() {
    const near = new IntersectionObserver((entries) => entries.forEach(
        ({target, isIntersecting}) => isIntersecting && target.classList.add("near")), {rootMargin: "300%"});
    let last = null;
    (function watchNew() {
        for (let next; (next = last ? last.nextElementSibling : document.querySelector(".long > section"));)
            near.observe(last = next);
        if (document.readyState === "loading")
            setTimeout(watchNew, 50);
    })();
}

dressNearChunks();
for (const id of ["source", "changes"]) {
    startWith(id, (main) => {
        addStepping(main);
        linkNumbers(main);
        placeNotes(main);
    });
}
startWith("source", addHeat);
startWith("functions", (functions) => functions.onclick = ({target}) => target.href && functions.hidePopover());
