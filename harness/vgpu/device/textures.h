/* CUDA arrays (arrays.c), and texture and surface objects (textures.c). */
#ifndef VGPU_DEVICE_TEXTURES_H
#define VGPU_DEVICE_TEXTURES_H

#include "vgpu/device/state.h"

void texture_tables_free(TextureTables *tables);

/* If one of these fails, it has reported why, and its status is the answer to the call. */
cudaError_t arrays_read_format(Device *device, struct cudaChannelFormatDesc description,
                               TexelFormat *format);
cudaError_t arrays_find(Device *device, uint64_t handle, const CudaArray **array);
/* Replaces a box's arrays with their memory, and makes its width and its places count bytes. */
cudaError_t arrays_resolve(Device *device, struct cudaMemcpy3DParms *box, ArrayUnits units);

#endif
