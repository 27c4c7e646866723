/* The checksum of a recording, for the recorder and for whoever reads its files. */
#ifndef REC_CRC32_H
#define REC_CRC32_H

#include <stddef.h>
#include <stdint.h>

/* As zlib's crc32: start with 0, and pass each result on. */
uint32_t rec_crc32(uint32_t crc, const void *bytes, size_t size);

#endif
