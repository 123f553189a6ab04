// The theme is the system's, unless the reader has switched to the other.

const THEME_KEY = "strop-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (prefersDark.matches ? "dark" : "light");

export const otherTheme = () =>
  document.documentElement.dataset.theme === "dark" ? "light" : "dark";

/** A browser that blocks site data throws at any use of it. */
function themeStorage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** @param {() => void} onChange */
export function followTheme(onChange) {
  const apply = () => {
    const chosen = ["light", "dark"].find((theme) => theme === themeStorage()?.getItem(THEME_KEY));
    document.documentElement.dataset.theme = chosen ?? systemTheme();
    onChange();
  };
  prefersDark.addEventListener("change", apply);
  apply();
}

export function switchTheme() {
  const theme = otherTheme();
  document.documentElement.dataset.theme = theme;
  if (theme === systemTheme()) themeStorage()?.removeItem(THEME_KEY);
  else themeStorage()?.setItem(THEME_KEY, theme);
}

/**
 * One of the style sheet's variables, such as `accent`.
 * @param {string} name
 */
export function themed(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
