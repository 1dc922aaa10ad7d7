/** The engines that decide satisfiability, and the portfolio that orders them. */
@NullMarked
package dev.soundcheck.verify.internal.engine;

import org.jspecify.annotations.NullMarked;
