/** Parameters and assertions for jqwik properties of a compiler. */
@NullMarked
package dev.soundcheck.jqwik;

import org.jspecify.annotations.NullMarked;
