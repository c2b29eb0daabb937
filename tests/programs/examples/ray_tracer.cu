// A ray caster whose shapes are made on the device and reached through virtual functions.
// tolerance: 1e-4
#include "example.cuh"

constexpr int width = 24, height = 12, shapes = 3;
constexpr float far_away = 50;

struct Shape {
    __device__ virtual ~Shape() {
    }
    // How far from the origin a unit ray meets the shape.
    __device__ virtual float distance(float3 ray) const = 0;
};

struct Ball : Shape {
    float3 centre;
    float radius;
    __device__ Ball(float3 centre, float radius) : centre(centre), radius(radius) {
    }
    __device__ float distance(float3 ray) const override {
        float along = ray.x * centre.x + ray.y * centre.y + ray.z * centre.z;
        float aside =
            norm3df(centre.x - along * ray.x, centre.y - along * ray.y, centre.z - along * ray.z);
        return aside < radius ? along - sqrtf(radius * radius - aside * aside) : far_away;
    }
};

struct Ground : Shape {
    __device__ float distance(float3 ray) const override {
        return ray.y < 0 ? -1.5f / ray.y : far_away;
    }
};

__global__ void build(Shape **scene) {
    scene[0] = new Ball({-1.3f, 0.1f, 4}, 1.2f);
    scene[1] = new Ball({1.9f, 0.4f, 6}, 1.7f);
    scene[2] = new Ground;
}

__global__ void render(Shape *const *scene, char *picture, float *depths) {
    float x = (threadIdx.x - 11.5f) / 14, y = (5.5f - blockIdx.x) / 9, scale = rnorm3df(x, y, 1);
    float nearest = far_away;
    char mark = '.';
    for (int s = 0; s < shapes; s++)
        if (float d = scene[s]->distance({x * scale, y * scale, scale}); d < nearest) {
            nearest = d;
            mark = "AB_"[s];
        }
    picture[global_thread()] = mark;
    depths[global_thread()] = nearest;
}

__global__ void demolish(Shape **scene) {
    delete scene[threadIdx.x];
}

int main() {
    Buffer<Shape *> scene(shapes);
    Buffer<char> picture(width * height);
    Buffer<float> depths(width * height);
    build<<<1, 1>>>(scene);
    render<<<height, width>>>(scene, picture, depths);
    demolish<<<1, shapes>>>(scene);
    picture.read();
    for (int y = 0; y < height; y++)
        printf("%.*s\n", width, picture.host + y * width);
    depths.print_rounded("depths");
    return 0;
}
