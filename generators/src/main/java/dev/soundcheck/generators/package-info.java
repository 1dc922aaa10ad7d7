/**
 * Random and exhaustive sources of widths, values and functions. Each random one is a {@link
 * dev.soundcheck.generators.Generator}, which gives seeded samples or a jqwik arbitrary.
 */
@NullMarked
package dev.soundcheck.generators;

import org.jspecify.annotations.NullMarked;
