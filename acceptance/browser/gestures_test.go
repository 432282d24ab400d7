package browser

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/engram/engram/acceptance/internal/rig"
)

// describeRecogniser starts the form for a new recogniser, and leaves it to be sent.
func (p tab) describeRecogniser(name, input string) {
	p.t.Helper()
	p.click("#recognisers-create")
	p.set("#new-input", input)
	p.press("#recognisers-form [name=name]", name)
}

// knock taps a pad. The page is told that the taps came at some times, in milliseconds, since a busy machine cannot
// keep a rhythm.
func (p tab) knock(pad string, times ...int) {
	p.t.Helper()
	actions := []object{moveTo(p.centre(pad))}
	var stamps []string
	for _, at := range times {
		actions = append(actions, pointerDown, pointerUp)
		stamps = append(stamps, strconv.Itoa(at))
	}
	p.run(`(...stamps) => {
		const stamp = (event) => {
			Object.defineProperty(event, "timeStamp", {value: Number(stamps.shift())});
			if (stamps.length === 0) removeEventListener("pointerdown", stamp, true);
		};
		addEventListener("pointerdown", stamp, true);
	}`, stamps...)
	p.perform("mouse", actions)
}

func tappingAKnock(p tab) {
	server := rig.Start(p.t, "")
	p.visit(server.URL + "/#recognisers")
	p.describeRecogniser("door", "knocks that you tap")
	p.click("#recognisers-form [type=submit]")
	p.wait("#recognisers-summary", "0 words in 1 channel of events")
	p.click("#teach-hand button")
	p.wait("#notice", "First type the word")

	p.press("#word", "friend")
	p.knock("#teach-hand button", 0, 400, 600, 800, 1200, 2000, 2400)
	p.wait("#teach-status", "7 taps: kept")
	checkHolds(p.t, p.text("#curl"), `{"channel":0,"time":0.6},{"channel":0,"time":0.8}`)
	p.knock("#teach-hand button", 0, 380, 570, 770, 1150, 1900, 2290)
	p.wait("#words .chip:nth-of-type(2)", "")

	p.knock("#try-hand button", 0, 490, 720, 965, 1440, 2410, 2880)
	p.wait("#word-answer .verdict", "friendmatch")
	p.inspect("knock")
	p.knock("#try-hand button", 0, 400, 800, 1200, 1600, 2000, 2400)
	p.wait("#word-answer .verdict", "no match")
	p.press("#try-hand button", " ")
	p.wait("#notice", "One tap has no rhythm")

	p.click("#live-events")
	p.click("#feed-examples button")
	p.wait("#detections", "friend")
}

// outline gives the place of a pen, from -1 to 1, as its stroke goes from 0 to 1.
type outline func(along float64) (x, y float64)

func circle(along float64) (x, y float64) { return math.Sincos(2 * math.Pi * along) }

func zigzag(along float64) (x, y float64) {
	return 2*along - 1, 2*math.Abs(math.Mod(4*along, 2)-1) - 1
}

// draw draws an outline on a surface, with a radius in pixels.
func (p tab) draw(pointer, surface string, shape outline, radius float64) {
	p.t.Helper()
	const steps = 24
	middle := p.centre(surface)
	var points []point
	for i := range steps + 1 {
		x, y := shape(float64(i) / steps)
		points = append(points, point{middle.X + int(radius*x), middle.Y - int(radius*y)})
	}
	p.stroke(pointer, points[0], points[1:]...)
}

func drawingAGesture(p tab) {
	server := rig.Start(p.t, "")
	p.visit(server.URL + "/#recognisers")
	p.describeRecogniser("pen", "gestures that you draw")
	p.click("#recognisers-form [type=submit]")
	p.wait("#recognisers-summary", "0 words in 2 channels of samples")
	taught := 0
	for word, shape := range map[string]outline{"circle": circle, "zigzag": zigzag} {
		for _, size := range []float64{70, 85, 100} {
			p.set("#word", word)
			p.draw("mouse", "#teach-hand .sketch", shape, size)
			taught++
			p.until("the drawing to be taught", func() bool { return p.count("#words .chip") == taught })
		}
	}

	p.draw("mouse", "#try-hand .sketch", circle, 30)
	p.wait("#word-answer .verdict", "circlematch")
	p.wait("#shape-plot .legend", "the example")
	p.wait("#samples-plot .dashed", "")
	p.checkStrokes("#path-plot", 1)
	p.inspect("drawing")

	p.resize(360, 740)
	p.draw("touch", "#try-hand .sketch", zigzag, 90)
	p.wait("#word-answer .verdict", "zigzagmatch")
	p.inspect("phone-drawing")
	p.tap("#try-hand .sketch")
	p.wait("#notice", "A dot is no gesture")
}

// sensorLog returns a table as a logger saves one, with some rest before and after a movement of so many rows.
func sensorLog(shape outline, rows int) string {
	const rest = 25
	var file strings.Builder
	file.WriteString("time,battery,ax,ay,az\r\n")
	for i := range rows + 2*rest {
		along := min(max(float64(i-rest)/float64(rows), 0), 1)
		x, y := shape(along)
		swell, noise := math.Sin(math.Pi*along), 0.02*math.Sin(float64(i*i+rows))
		fmt.Fprintf(&file, "%.2f,87,%.3f,%.3f,%.3f\r\n", float64(i)/50, 4*swell*x+noise, 4*swell*y-noise, 9.81+noise)
	}
	return file.String()
}

func teachingASensorsFiles(p tab) {
	server := rig.Start(p.t, "")
	p.visit(server.URL + "/#recognisers")
	p.describeRecogniser("wand", "a sensor's samples")
	p.inspect("new-sensor")
	p.press("#new-columns", "ax, ay, az"+enter)
	p.wait("#recognisers-summary", "0 words in 3 channels of samples")
	for word, shape := range map[string]outline{"circle": circle, "zigzag": zigzag} {
		var files []string
		for _, rows := range []int{45, 50, 60} {
			files = append(files, writeFile(p.t, fmt.Sprint(word, rows, ".csv"), sensorLog(shape, rows)))
		}
		p.set("#word", word)
		p.drop("label:has(#teach-files)", files...)
		p.wait("#teach-status", word+"60.csv: kept")
	}

	p.drop("label:has(#try-file)", writeFile(p.t, "new.csv", sensorLog(zigzag, 55)))
	p.wait("#word-answer .verdict", "zigzagmatch")
	p.wait("#samples-plot .legend", "axayaz")
	p.wait("#samples-plot .dashed", "")
	p.checkStrokes("#path-plot", 1)
	p.inspect("sensor")
	p.click(`[aria-label="Try example 1 of circle"]`)
	p.wait("#word-answer .verdict", "circlematch")
	p.choose("#try-file", writeFile(p.t, "other.csv", "time,gx,gy\n0,1,2\n"))
	p.wait("#notice", "“ax”")
}
