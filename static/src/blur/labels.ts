/** The label that a stored profile carries: which policy blurred it, and how much. */

export type Kind = "camouflage" | "decoy" | "substitution" | "plain";
/** Which ratings a substitution may replace: all, the extreme ones, or those with these numbers of stars. */
export type Scope = "all" | "extreme" | readonly number[];

export interface PolicyTerms {
  kind: Kind;
  title: string;
  default: number;
  least: number;
  most: number;
}

const PLAIN = { kind: "plain", default: 0, least: 0, most: 0 } as const;
const DECOY = { kind: "decoy", default: 0.5, least: 0, most: 3 } as const;
const SUBSTITUTION = { kind: "substitution", default: 0.3, least: 0, most: 0.9 } as const;

/** In the order in which to offer them. */
export const POLICY_TERMS = {
  camouflage: {
    kind: "camouflage",
    title: "Hold most back, and hide the rest among decoys",
    default: 0.7,
    least: 0.1,
    most: 0.9,
  },
  private: { ...PLAIN, title: "Share nothing" },
  none: { ...PLAIN, title: "Share as is" },
  rrsd: { ...DECOY, title: "Add decoys that follow your taste" },
  mix: { ...DECOY, title: "Add decoys, most predicted and some random" },
  rrs: { ...DECOY, title: "Add decoys with your predicted rating" },
  rsd: { ...DECOY, title: "Add decoys rated the way you rate" },
  rr: { ...DECOY, title: "Add decoys with random ratings" },
  distribution: { ...SUBSTITUTION, title: "Swap some ratings for typical ones" },
  random: { ...SUBSTITUTION, title: "Swap some ratings for random ones" },
  neutral: { ...SUBSTITUTION, title: "Swap some ratings for middling ones" },
  positive: { ...SUBSTITUTION, title: "Swap some ratings for the highest" },
  negative: { ...SUBSTITUTION, title: "Swap some ratings for the lowest" },
} as const satisfies Record<string, PolicyTerms>;

export type PolicyName = keyof typeof POLICY_TERMS;
export const DEFAULT_POLICY: PolicyName = "camouflage";

/** As the API spells it. No scope means all. */
export interface PolicyLabel {
  name: PolicyName;
  amount: number;
  scope?: Scope;
}

export function kindOf(label: PolicyLabel): Kind {
  return POLICY_TERMS[label.name].kind;
}

/** A label with its defaults filled in, spelled one way. `none` and `private` ignore an amount. */
export function labelOf(name: PolicyName, amount?: number, scope: Scope = "all"): PolicyLabel {
  const terms: PolicyTerms = POLICY_TERMS[name];
  if (amount === undefined || terms.kind === "plain") amount = terms.default;
  if (!(amount >= terms.least && amount <= terms.most)) {
    throw new RangeError(`The amount of ${name} runs from ${terms.least} to ${terms.most}, not ${amount}.`);
  }
  if (scope === "all") return { name, amount };
  if (terms.kind !== "substitution") throw new RangeError(`Only substitutions have a scope, and ${name} is not one.`);
  if (!scope.length) throw new RangeError("Choose at least one rating that may be replaced.");
  return { name, amount, scope: scope === "extreme" ? scope : [...new Set(scope)].sort((a, b) => a - b) };
}

export function sameLabel(a: PolicyLabel | null, b: PolicyLabel | null): boolean {
  return a?.name === b?.name && a?.amount === b?.amount && String(a?.scope ?? "all") === String(b?.scope ?? "all");
}
