/** The suites that ship with soundcheck, and their flawed subjects. Not supported API. */
@NullMarked
package dev.soundcheck.suites.internal.shipped;

import org.jspecify.annotations.NullMarked;
