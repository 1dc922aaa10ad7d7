/** The loop that makes a failure small, and the edits that it tries on functions and inputs. */
@NullMarked
package dev.soundcheck.counterexamples.internal.shrink;

import org.jspecify.annotations.NullMarked;
