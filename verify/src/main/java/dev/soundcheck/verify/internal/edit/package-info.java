/** Edits of a whole function that both the provers and the shrinker make. */
@NullMarked
package dev.soundcheck.verify.internal.edit;

import org.jspecify.annotations.NullMarked;
