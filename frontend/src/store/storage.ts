// Storage can be full or switched off, and nothing kept here is worth an error.

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(`fanout.${key}`);
  } catch {
    return null;
  }
}

/** Keeps a value across restarts. An empty one is forgotten. */
export function remember(key: string, value: string) {
  try {
    if (value) localStorage.setItem(`fanout.${key}`, value);
    else localStorage.removeItem(`fanout.${key}`);
  } catch {
    return;
  }
}
