/** Functions that the shipped rewrites match, or nearly match. */
@NullMarked
package dev.soundcheck.generators.internal.rewrite;

import org.jspecify.annotations.NullMarked;
