// Amounts stay decimal text from the distributor to the screen, so nothing is rounded on the way.

const signs: Record<string, string> = { USD: "$", EUR: "€", GBP: "£" };

export function money(amount: string, currency: string): string {
  const [units = "", fraction] = amount.split(".");
  const figure = units.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? `.${fraction}` : "");
  const sign = signs[currency];
  return sign ? sign + figure : `${figure} ${currency}`.trim();
}

/** Text that sorts as the amount does, within its currency. */
export function moneyKey(amount: string, currency: string): string {
  const [units = "", fraction = ""] = amount.split(".");
  return `${currency} ${units.padStart(20, "0")}${fraction.padEnd(20, "0")}`;
}
