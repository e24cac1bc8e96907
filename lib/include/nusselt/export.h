#ifndef NUSSELT_EXPORT_H
#define NUSSELT_EXPORT_H

/* The shared library exports what is marked with this, and nothing else. */
#define NUSSELT_API __attribute__((visibility("default")))

#endif
