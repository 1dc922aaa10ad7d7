/** Proves rules: one refinement query for each typing, and the interpreter's word on witnesses. */
@NullMarked
package dev.soundcheck.verify.internal.claim.rule;

import org.jspecify.annotations.NullMarked;
