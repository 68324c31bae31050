/** Stand-ins for the few Spring types that the shop uses, so that it compiles with nothing to download. */
package org.springframework;
