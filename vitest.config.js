export default { test: { include: ["tests/ts/**/*.test.ts"], testTimeout: 120_000 } };
