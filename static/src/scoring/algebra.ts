/** The little linear algebra that scoring needs. */

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** `vector` times the row of a flat `table` that begins at `start`. */
export function dot(vector: Float64Array, table: Float32Array, start: number): number {
  let total = 0;
  for (let axis = 0; axis < vector.length; axis++) total += vector[axis] * table[start + axis];
  return total;
}

export function inner(left: ArrayLike<number>, right: ArrayLike<number>): number {
  let total = 0;
  for (let axis = 0; axis < left.length; axis++) total += left[axis] * right[axis];
  return total;
}

/** x in `matrix` · x = `target`, by elimination. The matrix is positive definite, so it needs no pivoting. */
export function solve(matrix: Float64Array, target: Float64Array): Float64Array {
  const size = target.length;
  const cells = matrix.slice();
  const solution = target.slice();
  for (let pivot = 0; pivot < size; pivot++) {
    for (let row = 0; row < size; row++) {
      if (row === pivot) continue;
      const ratio = cells[row * size + pivot] / cells[pivot * size + pivot];
      for (let column = pivot; column < size; column++)
        cells[row * size + column] -= ratio * cells[pivot * size + column];
      solution[row] -= ratio * solution[pivot];
    }
  }
  return solution.map((value, row) => value / cells[row * size + row]);
}
