/** The custom resources, as users write and read them. */
@NullMarked
package io.penstock.api;

import org.jspecify.annotations.NullMarked;
