/** The frame of the property suites: what a property is, and how it is run. Not supported API. */
@NullMarked
package dev.soundcheck.suites.internal;

import org.jspecify.annotations.NullMarked;
