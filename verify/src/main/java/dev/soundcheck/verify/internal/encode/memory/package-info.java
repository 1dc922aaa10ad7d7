/**
 * Memory as bit-vector terms. No array and no quantifier reaches a solver: a load is resolved
 * against the chain of earlier writes, and what it finds of the caller's is an uninterpreted
 * function.
 */
@NullMarked
package dev.soundcheck.verify.internal.encode.memory;

import org.jspecify.annotations.NullMarked;
