// Package paint turns the pictures of a drawing into flat colours: each pixel is the backdrop, ink, or a colour of
// one palette. Blended edges, blurred chroma and the noise of compression are gone from the result.
//
// Pictures are taken one at a time. Only what changed is painted again, and only the changes are kept.
package paint
