//! Frames into MP4, GIF and PNG files.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use muxide::api::{MuxerBuilder, VideoCodec};
use muxide::codec::h264::{annexb_to_avcc, extract_avc_config, is_h264_keyframe};
use muxide::fragmented::{FragmentConfig, FragmentedMuxer};
use openh264::encoder::{self, Encoder, EncoderConfig};
use openh264::formats::{RgbaSliceU8, YUVBuffer};

use super::Size;
use crate::formats::output::replace;

/// The kinds of file that can be recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Mp4,
    Gif,
    Png,
}

impl Format {
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        match path.extension().and_then(|it| it.to_str()).map(str::to_ascii_lowercase).as_deref() {
            Some("mp4") => Ok(Self::Mp4),
            Some("gif") => Ok(Self::Gif),
            Some("png") => Ok(Self::Png),
            _ => anyhow::bail!("{} must end in .mp4, .gif or .png", path.display()),
        }
    }

    /// A GIF counts time in hundredths of a second, and grows large quickly.
    pub fn fps(self) -> u32 {
        if self == Self::Gif { 20 } else { 30 }
    }

    pub fn default_size(self) -> Size {
        if self == Self::Gif {
            Size { width: 960, height: 540 }
        } else {
            Size { width: 1280, height: 720 }
        }
    }

    /// Writes RGBA frames until they end, and returns how many there were.
    pub fn write(
        self,
        path: &Path,
        size: Size,
        frames: impl Iterator<Item = Vec<u8>>,
    ) -> anyhow::Result<usize> {
        // A file that is to be replaced is not touched until there is something to put in it.
        let mut frames = frames.peekable();
        frames.peek().context("stopped before the first frame")?;
        let mut count = 0;
        let mut frames = frames.inspect(|_| count += 1);
        match self {
            Self::Mp4 => write_mp4(path, size, frames)?,
            Self::Gif => write_gif(path, size, frames)?,
            Self::Png => {
                let pixels = frames.next().expect("it was peeked at");
                let opaque: Vec<u8> =
                    pixels.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
                image::save_buffer_with_format(
                    path,
                    &opaque,
                    size.width,
                    size.height,
                    image::ColorType::Rgb8,
                    image::ImageFormat::Png,
                )?;
            }
        }
        Ok(count)
    }
}

/// The file grows in fragments, so it plays even if the process is killed. At the end a plain
/// MP4 takes its place, since slide programs do not all open fragmented ones.
fn write_mp4(path: &Path, size: Size, frames: impl Iterator<Item = Vec<u8>>) -> anyhow::Result<()> {
    let (fps, dimensions) = (Format::Mp4.fps(), (size.width as usize, size.height as usize));
    // Left to its rate control, the encoder skips frames and smears flat colours.
    let config = EncoderConfig::new()
        .max_frame_rate(encoder::FrameRate::from_hz(fps as f32))
        .rate_control_mode(encoder::RateControlMode::Off)
        .skip_frames(false)
        .qp(encoder::QpRange::new(22, 22))
        .intra_frame_period(encoder::IntraFramePeriod::from_num_frames(2 * fps))
        .vui(
            encoder::VuiConfig::bt709().matrix_coefficients(encoder::MatrixCoefficients::Smpte170M),
        );
    let mut encoder = Encoder::with_api_config(openh264::OpenH264API::from_source(), config)?;
    let mut yuv = YUVBuffer::new(dimensions.0, dimensions.1);

    let mut file = File::create(path)?;
    let mut fragments = None;
    let mut encoded = Vec::new();
    for (index, frame) in (0..).zip(frames) {
        yuv.read_rgba8(RgbaSliceU8::new(&frame, dimensions));
        let packet = encoder.encode(&yuv)?.to_vec();
        let muxer = match &mut fragments {
            Some(muxer) => muxer,
            None => {
                let avc =
                    extract_avc_config(&packet).context("the encoder gave no H.264 header")?;
                let config = FragmentConfig {
                    sps: avc.sps,
                    pps: avc.pps,
                    ..FragmentConfig::new(size.width, size.height, 1000 * fps)
                };
                let muxer =
                    fragments.insert(FragmentedMuxer::new(config.with_fragment_duration_ms(500))?);
                file.write_all(&muxer.init_segment())?;
                muxer
            }
        };
        muxer.write_video(
            1000 * index,
            1000 * index,
            &annexb_to_avcc(&packet),
            is_h264_keyframe(&packet),
        )?;
        if muxer.ready_to_flush() {
            file.write_all(&muxer.flush_segment().unwrap_or_default())?;
        }
        encoded.push(packet);
    }
    // A pipe's reader has the whole film already, in fragments.
    if !path.is_file() {
        return Ok(());
    }
    drop(file);
    replace(path, |file| {
        let builder =
            MuxerBuilder::new(file).video(VideoCodec::H264, size.width, size.height, fps.into());
        let mut muxer = builder.with_fast_start(true).build()?;
        for (index, packet) in (0..).zip(encoded) {
            muxer.write_video(
                f64::from(index) / f64::from(fps),
                &packet,
                is_h264_keyframe(&packet),
            )?;
        }
        Ok(muxer.finish()?)
    })
}

/// Each frame holds only the pixels that changed, which keeps the file small and still parts still.
fn write_gif(path: &Path, size: Size, frames: impl Iterator<Item = Vec<u8>>) -> anyhow::Result<()> {
    let (width, height) = (size.width as u16, size.height as u16);
    let mut encoder = gif::Encoder::new(BufWriter::new(File::create(path)?), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown: Vec<u8> = Vec::new();
    for pixels in frames {
        let is_new =
            |index: usize, pixel: &[u8]| shown.get(4 * index..4 * index + 4) != Some(pixel);
        let changed =
            || pixels.chunks(4).enumerate().filter(|(index, pixel)| is_new(*index, pixel));
        // The palette is fitted to the changed pixels alone. Its last entry stands for the others.
        let sample: Vec<u8> = changed().flat_map(|(_, pixel)| pixel).copied().collect();
        let quantiser =
            color_quant::NeuQuant::new((sample.len() / 40_000).clamp(1, 30) as i32, 255, &sample);
        let mut indices = vec![u8::MAX; pixels.len() / 4];
        let mut known = rustc_hash::FxHashMap::default();
        for (index, pixel) in changed() {
            indices[index] = *known.entry(pixel).or_insert_with(|| quantiser.index_of(pixel) as u8);
        }
        let palette = [quantiser.color_map_rgb(), vec![0; 3]].concat();
        let frame = gif::Frame::from_palette_pixels(width, height, indices, palette, Some(u8::MAX));
        encoder.write_frame(&gif::Frame {
            delay: (100 / Format::Gif.fps()) as u16,
            dispose: gif::DisposalMethod::Keep,
            ..frame
        })?;
        encoder.get_mut().flush()?;
        shown = pixels;
    }
    Ok(encoder.into_inner()?.flush()?)
}
