/** How numbers are put into words on every page. */

const NUMBER = new Intl.NumberFormat("en");

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${NUMBER.format(amount)} ${amount === 1 ? one : many}`;
}

/** A chance is never quite nothing or certain, so rounding does not say that it is. */
export function percent(chance: number): string {
  const whole = Math.round(chance * 100);
  return whole < 1 ? "<1%" : whole > 99 ? ">99%" : `${whole}%`;
}

/** 3.5 as "3½". */
export function halves(stars: number): string {
  return `${Math.floor(stars) || ""}${stars % 1 ? "½" : ""}`;
}

export function starsInWords(stars: number): string {
  return stars === 0.5 ? "half a star" : `${halves(stars)} ${stars === 1 ? "star" : "stars"}`;
}

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** "2024-03-09" as "9 Mar 2024". */
export function dayInWords(date: string): string {
  const time = Date.parse(date);
  return Number.isNaN(time) ? date : DAY.format(time);
}
