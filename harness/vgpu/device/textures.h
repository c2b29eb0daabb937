/* What the device keeps of CUDA arrays (arrays.c), and of texture and surface objects (textures.c).
 */
#ifndef VGPU_DEVICE_TEXTURES_H
#define VGPU_DEVICE_TEXTURES_H

#include "vgpu/device/state.h"

void texture_tables_free(TextureTables *tables);

/* These two refuse the call being served if they give no success. */
cudaError_t arrays_read_format(Device *device, struct cudaChannelFormatDesc description,
                               TexelFormat *format);
cudaError_t arrays_find(Device *device, uint64_t handle, const CudaArray **array);
/* Replaces a box's arrays with their memory, and makes its width and its places count bytes. */
cudaError_t arrays_resolve(Device *device, struct cudaMemcpy3DParms *box, ArrayUnits units);

#endif
