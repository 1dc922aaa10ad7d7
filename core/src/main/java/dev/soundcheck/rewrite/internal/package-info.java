/** Inputs for the rewriter and the placer, shared by the modules that check them. */
@NullMarked
package dev.soundcheck.rewrite.internal;

import org.jspecify.annotations.NullMarked;
