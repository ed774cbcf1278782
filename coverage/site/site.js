// What all pages share. Users' text only ever becomes text nodes.
"use strict";

const byId = (id) => document.getElementById(id);

function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

// Recalls a choice, after storing `value` if there is one. Without storage it lasts for this page only.
function remember(name, value) {
    try {
        if (value !== undefined)
            localStorage.setItem("edgewise." + name, value);
        return JSON.parse(localStorage.getItem("edgewise." + name));
    } catch {
        return null;
    }
}

function makeToggle(label, on, apply) {
    const button = make("button", {id: label.toLowerCase(), ariaPressed: on}, label);
    button.onclick = () => {
        button.ariaPressed = on = !on;
        remember(label, on);
        apply(on);
    };
    return button;
}

function onKeys(actions) {
    addEventListener("keydown", (event) => {
        const isTyping = event.target.matches("input, select") && event.key !== "Escape";
        if (event.ctrlKey || event.metaKey || event.altKey || isTyping || !Object.hasOwn(actions, event.key))
            return;
        event.preventDefault();
        actions[event.key]();
    });
}

// Runs `start` once the page is parsed, if it has this element.
function startWith(id, start) {
    addEventListener("DOMContentLoaded", () => byId(id) && start(byId(id)));
}

// The theme is set before the first paint.
function setTheme(isDark) {
    if (isDark !== null)
        document.documentElement.dataset.theme = isDark ? "dark" : "light";
}

document.documentElement.className = "scripted";
setTheme(remember("Dark"));
startWith("views", (views) => views.append(
    makeToggle("Dark", remember("Dark") ?? matchMedia("(prefers-color-scheme: dark)").matches, setTheme)));
