// What `make lint` checks in the scripts of the HTML page.

// Only those that the page uses. With all of a browser's, a mistyped `name` or `top` would pass.
const browserGlobals = `addEventListener document Event history location matchMedia navigator Node prompt`;

const rules = `array-callback-return eqeqeq no-const-assign no-constant-binary-expression no-dupe-keys
    no-eval no-implied-eval no-invalid-regexp no-new-func no-self-compare no-shadow no-undef
    no-unreachable no-unsafe-negation no-unsafe-optional-chaining no-unused-vars no-var prefer-const
    use-isnan valid-typeof`;

const each = (names, value) => Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));

export default [{
    languageOptions: { ecmaVersion: 2024, sourceType: "module", globals: each(browserGlobals, "readonly") },
    rules: {
        ...each(rules, "error"),
        // The checked program's text must never be parsed as markup.
        "no-restricted-properties": ["error",
            ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({ property }))],
    },
}];
