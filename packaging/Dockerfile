# From the checkout: docker build -t cuda-labs -f packaging/Dockerfile .
FROM debian:12-slim
COPY . /opt/cuda-labs
RUN /opt/cuda-labs/scripts/toolkit 13 /usr/local/cuda \
    && /opt/cuda-labs/run --version \
    && apt-get install -y --no-install-recommends gdb git make \
    && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/cuda-labs/build/release/bin:/usr/local/cuda/bin:$PATH
WORKDIR /labs
CMD ["bash"]
