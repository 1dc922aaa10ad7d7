/** The engines that answer "can this condition hold?", and the order in which they are tried. */
@NullMarked
package dev.soundcheck.verify.internal.engine;

import org.jspecify.annotations.NullMarked;
