// Has Terraform judge generated expressions and templates before and after conversion: npm run differential -- [COUNT] [SEED]
import { differential } from "../test/support/differential.ts";

const BATCH = 1500;
const [count = 9000, seed = 1] = process.argv.slice(2).map(Number);

const sum = { total: 0, valid: 0, faults: 0 };
for (let batch = 0; batch * BATCH < count; batch++) {
  const { total, valid, faults } = await differential(Math.min(BATCH, count - batch * BATCH), seed + batch);
  for (const fault of faults.sort((left, right) => left.length - right.length)) console.log(fault);
  Object.assign(sum, { total: sum.total + total, valid: sum.valid + valid, faults: sum.faults + faults.length });
}
console.log(`${sum.total} generated, ${sum.valid} valid for Terraform, ${sum.faults} disagreements`);
process.exitCode = sum.faults > 0 ? 1 : 0;
