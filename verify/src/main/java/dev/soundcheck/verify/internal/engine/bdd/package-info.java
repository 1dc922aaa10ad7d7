/**
 * Binary decision diagrams. With the bits of all variables interleaved, sums, comparisons and masks
 * have diagrams of linear size, so most folds are decided here in less time than a call to Z3
 * takes.
 */
@NullMarked
package dev.soundcheck.verify.internal.engine.bdd;

import org.jspecify.annotations.NullMarked;
